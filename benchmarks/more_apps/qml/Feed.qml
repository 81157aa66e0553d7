import QtQuick

Rectangle {
    id: root
    required property var rows
    property alias offset: view.contentY
    width: 1280; height: 720; radius: 10; border.color: "#e0e3e8"

    ListView {
        id: view
        x: 5; y: 5; width: 1270; height: 714; displayMarginBeginning: 5; spacing: 2
        model: root.rows
        reuseItems: true
        delegate: Text {
            required property string display
            width: 1260; height: 32; leftPadding: 10; rightPadding: 10; verticalAlignment: Text.AlignVCenter
            text: display; textFormat: Text.PlainText; elide: Text.ElideRight; color: "#1a1e26"
        }
    }
    Rectangle { x: 1270; y: 4 + 684 * view.visibleArea.yPosition; width: 6; height: 28; radius: 3; color: "#c4c4c4" }
}
