import argparse

from heedful.cli.stored import read_store
from heedful.cli.terminal import add_json_option, show_listing
from heedful.replies.conversing import question_of

add_arguments = add_json_option


def run(arguments: argparse.Namespace) -> int:
    with read_store() as store:
        waiting = [
            {
                "id": str(stored.id),
                "question": question_of(stored),
                "action": stored.step.action,
                "target": stored.step.target,
                "state": stored.state,
                "channel": stored.channel,
            }
            for stored in store.journal.questions()
        ]
    lines = (f"{entry['id']:>4}  {entry['state']:9}  {entry['question']}" for entry in waiting)
    return show_listing(arguments, waiting, lines, "Nothing is waiting for an answer.")
