def test_the_first_frame_of_a_process_keeps_nothing_alive(python):
    code = """
        import gc, weakref
        import clutterpy as cp

        def draw():
            with cp.Stage(10, 10) as stage:
                stage.snapshot()
                return weakref.ref(stage)

        stage = draw()
        gc.collect()
        print(stage())
    """
    assert python(code) == "None\n"
