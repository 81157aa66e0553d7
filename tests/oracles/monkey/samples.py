"""The colours, texts, documents, style sheets and picture that runs draw on."""

import numpy as np

COLORS = ["red", "teal", "gold", "#00f8", "#fff4", "black", "white", "#0000", "#8a2be2"]
TEXTS = [
    "",
    "Hi",
    "Hello wide world of wrapping text",
    "שלום abc مرحبا",
    "a\nb\nc",
    "fi é \t x",
    "word " * 30,
    "line\n" * 500,
]
DOCUMENTS = [
    "",
    "# Title\n\nSome *text* with a [link](a) and `code`.",
    "# Title\n\nSome *text* with a [link](a) and `code`.\n\n- one\n- [x] two\n  1. שלום\n\n> quoted\n\n---",
    "| a | b |\n| - | -: |\n| 1 | **two** |\n\n```\ncode\n```\n\n![missing](none.png)",
]
SHEETS = [
    "Button{padding:2px 20px;border-radius:12px} Label{color:red}",
    ":root{--accent:teal;--font-size:17px}",
    ".a{background:gold;opacity:0.6;transition:all 200ms} .a Label{font-size:20px} .b > *{margin:5px}",
    "Card Button{translate:3px 4px;scale:1.2} :disabled{color:blue} Row{gap:17px} ListRow{padding:9px}",
    ".b{--text:green;--control-height:50px;font-weight:bold;box-shadow:0 3px 8px #0008} :dark .a{min-width:90px}",
    ":focus-within{background:pink} Button:hover{padding:7px} :rtl{border:2px solid red} .b{backdrop-blur:3px}",
    "@media (max-width:200px){Label{font-size:1.3em}} .a{width:50%;padding:calc(2% + 1px)}",
    ".a{background:linear-gradient(red,#00f4)} .b{border:2px solid currentColor}",
    # The order of some widgets' own parts depends on history, so only children of columns are counted.
    "Column > :last-child{color:red;padding:6px} Column > :nth-child(odd){background:teal}",
    ".a{mix-blend-mode:multiply} Label{text-outline:1px gold} .b{text-gradient:linear-gradient(red,blue)}",
]
SHADER = "uniform sampler2D grain; vec4 effect(vec2 uv) { return source(uv) * texture(grain, uv).a; }"
PICTURE = np.random.default_rng(0).integers(0, 256, (12, 16, 4), np.uint8)
