import pytest

from heedful.replies.llm.reasoning import ReasoningFilter


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("<think>They want [a] <b>city</b>.</think>Paris.", "Paris."),
        ("A<THINKING>x</Thinking>B[THINK]y[/THINK]C", "ABC"),
        ("Yes.<think>never closed", "Yes."),
        ("</think>Paris.<|im_end|>", "Paris."),
        ("<|channel|>analysis<|message|>hm<|end|><|start|>assistant<|channel|>final<|message|>Hi", "Hi"),
        ('<tool_call>{"name": "x"}</tool_call>', ""),
        ("[Today is Monday.] Blue. [Action: none.]", " Blue. "),
        ("3 < 5, [sic] and I think <t", "3 < 5, [sic] and I think <t"),
    ],
)
def test_the_same_words_are_spoken_wherever_the_chunks_are_cut(written, spoken):
    for size in range(1, len(written) + 1):
        reasoning = ReasoningFilter()
        pieces = [reasoning.feed(written[start : start + size]) for start in range(0, len(written), size)]
        assert "".join(pieces) + reasoning.finish() == spoken
