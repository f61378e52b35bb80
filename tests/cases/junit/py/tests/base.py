class Shared:
    def test_shared(self):
        assert False
