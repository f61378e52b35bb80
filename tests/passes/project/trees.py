from paredown.passes.project.tree import FileTree


def tree_of(texts):
    return FileTree({path: len(text) for path, text in texts.items()}, {}, texts.__getitem__)
