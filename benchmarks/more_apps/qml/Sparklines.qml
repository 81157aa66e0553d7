import QtQuick
import QtQuick.Shapes

Item {
    id: root
    required property var panels

    Repeater {
        model: root.panels
        Rectangle {
            required property var modelData
            property alias path: curve.path
            property alias caption: label.text
            x: modelData[0]; y: modelData[1]; width: 300; height: 128; radius: 8
            Shape {
                x: 10; preferredRendererType: Shape.GeometryRenderer
                ShapePath {
                    strokeColor: "#2d5bdb"; strokeWidth: 2; fillColor: "transparent"; capStyle: ShapePath.FlatCap
                    PathSvg { id: curve }
                }
            }
            Text { id: label; x: 10; y: 8; textFormat: Text.StyledText; color: "#1a1e26" }
        }
    }
}
