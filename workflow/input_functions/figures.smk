# What the rules that draw figures share.


def figure(stem):
    owner = re.search(r"\{(sample|survey)\}", stem).group()
    shown = report(
        f"{stem}.png",
        caption=str(ROOT / "workflow/captions/figure.rst"),
        category=owner,
        labels={"figure": stem.partition(f"{owner}/")[2]},
    )
    return [shown, f"{stem}.pdf"]
