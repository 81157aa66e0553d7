import QtQuick

Rectangle {
    id: root
    required property var rows
    property alias offset: view.contentY
    width: 1280; height: 720; border.color: "#858d9b"

    ListView {
        id: view
        x: 4; y: 4; width: 1272; height: 712; clip: true; spacing: 2
        model: root.rows
        reuseItems: true
        delegate: Text {
            required property string display
            width: 1260; height: 32; leftPadding: 10; rightPadding: 10; verticalAlignment: Text.AlignVCenter
            text: display; textFormat: Text.PlainText; elide: Text.ElideRight; color: "#1a1e26"
        }
    }
}
