"""Boards as text. The public ways in and out are ``Board.parse``, ``Board.format`` and ``read_boards``.

Reading is a pipeline: ``source`` gives lines, ``scanner`` (with ``cells`` and ``brackets``) says what each
line is, ``reader`` groups rows into boards, and ``layouts`` finds the one arrangement that rows stand for.
"""
