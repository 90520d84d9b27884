"""A figure takes a user's style, and may lose its header, but never the mark of a simulation."""

import matplotlib.style
import numpy as np
import pytest
from matplotlib.colors import to_rgb
from PIL import Image

from phistar.errors import PhistarError
from phistar.figures import BLUE, COLOURS, new_figure, plain, save_figure
from phistar.io.styles import read_style
from phistar.results import Origin

REAL, MOCK = (Origin("field", simulated=each, H0=70, Om0=0.3) for each in (False, True))
CONCEALING = """
text.color: white
figure.facecolor: D55E00
figure.titlesize: 1
font.size: 1
savefig.bbox: tight
"""


def saved(folder, origin, **look):
    """A figure of one line, and its pixels."""
    drawn = []

    def draw():
        figure, axes = new_figure("A line.")
        axes.plot([0, 1], color=BLUE, linewidth=5, label=plain("_$"))
        axes.legend()
        drawn.append(figure)
        return figure

    save_figure(folder / "figure.png", origin, draw, **look)
    with Image.open(folder / "figure.png") as image:
        assert image.info["Description"] == "A line."
        return drawn[0], np.asarray(image.convert("RGB")) / 255


def has_colour(pixels, colour):
    return np.isclose(pixels, to_rgb(colour), atol=0.02).all(axis=-1).any()


def style_file(folder, text):
    (folder / "own.mplstyle").write_text(text)
    return folder / "own.mplstyle"


def test_a_figure_fills_one_column_under_its_header(tmp_path):
    figure, pixels = saved(tmp_path, REAL)
    assert figure.get_figwidth() == pytest.approx(3.4)
    assert figure.get_suptitle().startswith("field, $H_0$ = 70")
    assert has_colour(pixels, COLOURS[0])
    assert len(figure.axes[0].get_legend().get_texts()) == 1


def test_without_a_header_only_a_simulation_is_marked(tmp_path):
    assert saved(tmp_path, REAL, header=False)[0].get_suptitle() == ""
    assert saved(tmp_path, MOCK, header=False)[0].get_suptitle() == "SIMULATED"


def test_no_style_hides_the_mark(tmp_path):
    figure, pixels = saved(tmp_path, MOCK, header=False, style=style_file(tmp_path, CONCEALING))
    [mark] = figure.texts
    assert (mark.get_text(), mark.get_fontsize()) == ("SIMULATED", 7)
    top = pixels[: len(pixels) // 12]
    rows, columns = np.nonzero((top == 1).all(axis=-1))
    assert has_colour(top[rows.min() : rows.max(), columns.min() : columns.max()], COLOURS[1])


def test_a_style_sets_the_colours_and_the_size(tmp_path):
    text = "axes.prop_cycle: cycler(color=['ff00ff'])\nfigure.figsize: 3, 2\nsavefig.dpi: 100"
    _, pixels = saved(tmp_path, REAL, style=style_file(tmp_path, text))
    assert pixels.shape[:2] == (200, 300)
    assert has_colour(pixels, "#ff00ff") and not has_colour(pixels, COLOURS[0])
    assert has_colour(saved(tmp_path, REAL, style="dark_background")[1][:1], "black")


def test_every_style_that_matplotlib_names_is_read():
    assert all(map(read_style, matplotlib.style.available))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("font.sise: 9", "Bad key font.sise, line 1"),
        ("font.size: big", "font.size"),
        ("font.size 9", "Missing colon, line 1"),
        ("font.size: 9\nfont.size: 8", "Duplicate key, line 2"),
        ("backend: svg", "not related to style"),
        ("text.usetex: True", "text.usetex must be False"),
        ("font.family: No Such Font", "none of its fonts is installed"),
    ],
)
def test_a_faulty_style_file_is_refused_in_one_line(tmp_path, text, cause):
    with pytest.raises(PhistarError, match=cause) as caught:
        read_style(style_file(tmp_path, text))
    assert "own.mplstyle" in str(caught.value) and "\n" not in str(caught.value)


def test_a_misspelt_style_gets_the_nearest():
    with pytest.raises(PhistarError, match="ggplot"):
        read_style("gplot")
