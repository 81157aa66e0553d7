"""Long paragraphs, in which an edit is analysed, shaped and wrapped only near its place.

They give the same lines and glyphs as `Paragraph`, but keep their measures in arrays that an edit splices.
"""
