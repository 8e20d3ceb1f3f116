"""An order desk with one made-up order. It shows what a skill can do with what the user really heard.

Load it with `folders = ["examples/order_desk"]` under `[skills]`.
"""

from heedful.replies.skill import Answer, Ask, Context, Skill, Step

ARRIVAL = "Your order will arrive at 7 PM."
PARTNER = "The delivery partner is Ravi."
TRACKING = "You can track the order in the app."
TOTAL = "450 rupees"

skill = Skill(
    "orders",
    "check on your order",
    keywords=("order", "delivery", "package", "parcel", "address", "total", "refund", "cost", "bill"),
    rules={
        "order": "(order|delivery|package|parcel|food|shipment)",
        "it": "(<order>|it|that|this|everything|all [of] (that|it))",
        "arrive": "(arrive|arriving|come|coming|get here|getting here|be here|[be] delivered|due|show up"
        "|reach [me]|on (its|the) way)",
        "change": "(change|update|edit|correct|fix|modify|switch|alter|set)",
        "address": "[delivery|shipping|drop off] (address|location)",
        "may": "[is it (possible|too late|okay) to|am i able to|how (do|can) i|is there (a|any) way to"
        "|what if i|do i get to]",
    },
)


@skill.intent(
    "where [is|are] <order>",
    "where <order> is",
    "(track|check [on]|find|locate|status of|update on|news (on|about)|what about|(tell me|know|ask) about)"
    " <order> [status]",
    "<order> (status|update|tracking)",
    "(what is (happening|going on) with|what happened to|how is) <order> [doing|going|coming along]",
    "(has|did|is) <order> [been] (shipped|ship|dispatched|sent|left|ready|late|<arrive>)",
    "<order> (has not|did not|is not) (arrived|come|arrive|here)",
    "i am waiting for <order>",
    manner="question",
)
def status(context: Context) -> Answer:
    """Say where the user's order is."""
    if context.recall("orders.refunded"):
        return "Your order was cancelled and refunded."
    return f"{ARRIVAL} {PARTNER} {TRACKING} Your total is {TOTAL}."


@skill.intent(
    "(when|what time|how soon|how long) [will|does|is|until|before] <it> [going to] [take to]"
    " (<arrive>|take|arrives|comes)",
    "when is <order>",
    "(delivery|arrival) time",
    manner="question",
)
def arrival(context: Context) -> Answer:
    return ARRIVAL


@skill.intent(
    "who [is|will] [be] (delivering|bringing|deliver|bring) [<it>]",
    "(who|what) is [the name of] [delivery] (partner|driver|person|courier|rider|guy) [name|called]",
    manner="question",
)
def partner(context: Context) -> Answer:
    return PARTNER


@skill.intent("(how|where) [do|can] i (track|follow) <it>", "can i track <it>", manner="question")
def tracking(context: Context) -> Answer:
    return TRACKING


@skill.intent(
    "how much [money] [is|was|does|did|will|would] [<it>] [all] [going to] [cost|costs|be|come to|is|was]"
    " [in total|altogether]",
    "how much (do|did|will|am) i [have to|going to] (owe|pay|paying|spend|be charged|being charged)"
    " [for <it>]",
    "how much [is|was] (total|bill)",
    "[what [is|was]|remind me [of]] [<order>|grand|final] (total|price|cost|bill|amount|damage)"
    " [cost|amount|price|due|to pay] [(of|for) <it>] [was|come to]",
    "what (does|did|will) <it> [all] (cost|come to)",
    "what do i (owe|[have to] pay)",
    "how expensive (is|was) <it>",
    manner="question",
)
def total(context: Context) -> Answer:
    """Say what the user's order costs."""
    # The status reply ends with the total, but the user may have cut in before it.
    return f"As I said, it's {TOTAL}." if context.heard(TOTAL) else f"Your total is {TOTAL}."


@skill.intent(
    "<may> <change> <address> [(of|for|on) <it>]",
    "<may> <change> where <it> (goes|is going|is delivered|gets delivered|will be delivered)",
    "<may> (send|deliver|ship|have|get) <it> [sent|delivered] (somewhere else|elsewhere"
    "|to (another|a different|a new) (address|place))",
    "<it> [be] (sent|delivered|go) (somewhere else|to (another|a different) (address|place))",
    "<address> (is wrong|be changed|has changed|needs (changing|to change)|change)",
    "[that is|you have|i gave|i put|use] (wrong|different) <address>",
    manner="question",
)
def may_change_address(context: Context) -> Answer:
    # No `Ask` here: it would take whatever came next for an address.
    return "Yes, you can change the address until the order is on its way. Just tell me the new one."


@skill.intent(
    "<change> <address> to {text:address}",
    "new <address> is {text:address}",
    "(deliver|send) <it> to {text:address}",
)
def change_address(context: Context, address: str) -> Answer:
    """Change the delivery address. The user is asked first."""
    summary = f"send the order to {address}"
    return Step(
        "orders.address",
        summary,
        address,
        question=f"Shall I {summary}?",
        unchanged="The address is the same as before.",
    )


@skill.intent("[it is] {text:address}", in_context=True)
def bare_address(context: Context, address: str) -> Answer:
    is_street = {"road", "street", "avenue", "lane", "drive"} & set(
        address.casefold().replace(",", "").split()
    )
    return change_address(context, address) if is_street and context.heard("tell me the new one") else None


@skill.action("orders.address")
def save_address(context: Context, step: Step) -> str:
    context.remember("orders.address", step.target)
    return f"Your order will go to {step.target}."


@skill.intent(
    "[i have|there is] (problem|issue|complaint|help|something [is] wrong) with <order>",
    "<order> (help|support|menu|options|desk)",
    "customer (service|support|care)",
    manner="question",
)
def menu(context: Context, choice: str = "") -> Answer:
    options = {"refund": refund, "tracking": status, "address": may_change_address}
    if choice:
        return options[choice](context)
    text = "I can help with a refund, tracking your order, or a change of address. Which would you like?"
    return Ask(text, "choice", choices=tuple(options))


@skill.intent(
    "[get|have|give me|request] (refund|money back) [(for|on)] [<it>]",
    "(cancel|return) <order>",
    manner="careful",
)
def refund(context: Context) -> Answer:
    """Cancel the order and refund it. The user is asked first."""
    if context.recall("orders.refunded"):
        return "That order has already been refunded."
    question = f"Cancel your order and refund {TOTAL}?"
    unchanged = "Your order is still on its way."
    return Step("orders.refund", "refund your order", "order", question=question, unchanged=unchanged)


@skill.action("orders.refund")
def make_refund(context: Context, step: Step) -> str:
    context.remember("orders.refunded", True)
    return f"Your order is cancelled, and {TOTAL} are on their way back to you."
