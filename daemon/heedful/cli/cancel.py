import argparse

from heedful.cli.stored import add_question_id, decide

add_arguments = add_question_id


def run(arguments: argparse.Namespace) -> int:
    return decide(arguments, confirm=False)
