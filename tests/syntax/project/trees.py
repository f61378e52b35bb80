from paredown.syntax.project.tree import Tree


def tree_of(texts):
    return Tree({path: len(text) for path, text in texts.items()}, {}, texts.__getitem__)
