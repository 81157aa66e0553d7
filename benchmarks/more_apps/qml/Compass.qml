import QtQuick

Item {
    id: root
    required property var pins
    x: 640; y: 360

    Repeater {
        model: root.pins
        Rectangle {
            id: pin
            required property var modelData
            x: modelData[0]; y: modelData[1]; width: 16; height: 16; radius: 8; color: modelData[2]
            Text { y: 20; text: pin.modelData[3]; textFormat: Text.PlainText; font.pixelSize: 12; color: "#1a1e26" }
        }
    }
}
