"""Turns the retained scene into what one view must draw this frame. No GL here.

    damage -> layers -> culling -> items -> clips -> occlusion -> records -> sublists -> batches

`planner` runs these steps, and `commands` describes the result.
"""
