"""The Markdown table that every study prints."""

from collections.abc import Mapping

from phistar.validation.recovery import Recovery


def recovery_table(rows: Mapping[str, Recovery]) -> str:
    lines = [
        "| Parameter | Input | Mean | Scatter | Quoted error | Bias / error | Scatter / error "
        "| 68% coverage | Fits |",
        "|---|" + "--:|" * 8,
    ]
    for label, row in rows.items():
        fits = f"{row.count} of {row.count + row.failed}" if row.failed else row.count
        lines.append(
            f"| {label} | {row.input:.3f} | {row.mean:.3f} | {row.scatter:.3f} "
            f"| {row.mean_error:.3f} "
            f"| {row.bias_in_errors:+.2f} ± {row.bias_error / row.mean_error:.2f} "
            f"| {row.scatter_in_errors:.2f} | {row.coverage:.0%} | {fits} |"
        )
    return "\n".join(lines)
