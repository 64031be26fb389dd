"""Made-up students who solve homework 1 alone, and others who copy them.

An author takes each step in one of a few usual ways, the first being the likeliest. Prose follows
the word pairs of the model answers and the prompts, so it shares many phrases with everybody's.

`python -m tests.support.authors` counts the copies missed and the false leads in such classes.
"""

# ruff: noqa: E501

import ast
import random
import re
from collections import Counter, defaultdict
from functools import cache
from itertools import pairwise

from slt_teach._grading.reporting.similarity import Work, find_copies

from ..conftest import homework

# In each, a line is a step, "|" parts its ways, and "¶" is a new line.
FUNCTIONS = {
    "fit_through": """
Xc, yc = X - x0, y - y0 | Xc = X - x0¶yc = y - y0 | Xc = np.asarray(X) - np.asarray(x0)¶yc = y - y0
b = np.linalg.pinv(Xc) @ yc | b = np.linalg.lstsq(Xc, yc, rcond=None)[0] | b, *_ = np.linalg.lstsq(Xc, yc)
return y0 - x0 @ b, b | b0 = y0 - np.dot(x0, b)¶return b0, b | return float(y0 - (b * x0).sum()), b
""",
    "condense": """
kept = [0]
more = True¶while more:¶    more = False | more = 1¶while more > 0:¶    more = 0
    for i in range(len(X)): |     for i, x in enumerate(X): |     for i in range(X.shape[0]):
        d = np.linalg.norm(X[kept] - X[i], axis=1) |         d = ((X[kept] - X[i]) ** 2).sum(axis=1) |         d = np.sum((X[kept] - X[i]) ** 2, axis=1)
        if y[kept[np.argmin(d)]] != y[i]: |         j = kept[d.argmin()]¶        if y[j] != y[i]: |         if y[i] != y[kept][np.argmin(d)]:
            kept.append(i)¶            more = True |             more = True¶            kept += [i]
return kept | return np.array(kept) | return sorted(kept)
""",
    "two_spreads_error": """
t = 2 * np.log(s * (1 - prior) / prior) / (1 - 1 / s**2) | t = 2 * s**2 / (s**2 - 1) * np.log((1 - prior) * s / prior) | r = (1 - prior) / prior¶t = np.log(r * s) / (0.5 - 0.5 / s**2)
if t <= 0:¶    return 1 - prior¶c = np.sqrt(t) | c = np.sqrt(max(t, 0)) | c = t**0.5 if t > 0 else 0
e0 = 2 * stats.norm.sf(c) | e0 = 2 * (1 - stats.norm.cdf(c)) | e0 = 2 * stats.norm.cdf(-c)
e1 = 2 * stats.norm.cdf(c / s) - 1 | e1 = stats.norm.cdf(c, scale=s) - stats.norm.cdf(-c, scale=s)
return (1 - prior) * e0 + prior * e1 | return prior * e1 + (1 - prior) * e0
""",
    "best_forecast": """
o = np.argsort(values) | o = values.argsort() | values = np.asarray(values)¶o = np.argsort(values)
w = probabilities[o] / values[o] | w = (probabilities / values)[o]
m = np.cumsum(w) / w.sum() | m = np.cumsum(w / np.sum(w)) | m = w.cumsum()¶m /= m[-1]
return values[o][np.searchsorted(m, 0.5)] | return values[o[np.argmax(m >= 0.5)]] | return values[o][m >= 0.5][0]
""",
}
EXPERIMENT = """
data = datasets.esl_mixture() | data = datasets.esl_mixture()¶rows = [] | import pandas as pd¶data = datasets.esl_mixture()
for n in [200, 800, 3200]: | sizes = (200, 800, 3200)¶for n in sizes: | for p in range(3):¶    n = 200 * 4**p
    S = data.mixture.sample(n, seed=1)¶    X, y = S.X, S.y |     S = data.mixture.sample(n, seed=1)¶    X = S.X¶    y = S.y
    k = condense(X, y) |     k = np.array(condense(S.X, S.y)) |     k = list(condense(X, y))¶    Xk, yk = X[k], y[k]
    r = data.mixture.risk(neighbors.KNN(1).fit(X, y).predict) |     f = neighbors.KNN(k=1).fit(X, y)¶    r = data.mixture.risk(f.predict) |     f = neighbors.KNN(1)¶    f.fit(S.X, S.y)¶    r = data.mixture.risk(lambda Z: f.predict(Z))
    q = data.mixture.risk(neighbors.KNN(1).fit(X[k], y[k]).predict) |     g = neighbors.KNN(k=1).fit(X[k], y[k])¶    q = data.mixture.risk(g.predict)
    odd = y != (data.mixture.posterior(X) > 0.5) |     B = (data.mixture.posterior(X) >= 0.5).astype(int)¶    odd = B != y |     odd = np.round(data.mixture.posterior(S.X)) != S.y
    u, v = odd.mean(), odd[k].mean() |     u = np.mean(odd)¶    v = np.mean(odd[k]) |     u = odd.sum() / n¶    v = sum(odd[k]) / len(k)
    print(n, len(k) / n, r, q, u, v) |     print(f"{n} {len(k) / n:.2f} {r:.3f} {q:.3f} {u} {v}") |     print("kept", len(k) / len(X))¶    print("risks", round(r, 3), round(q, 3))¶    print("odd", u, v)
"""
EXTRAS = """
plt.scatter(X[k, 0], X[k, 1], c=y[k], s=8)
plt.plot(*X[odd].T, "x")
plt.title(f"{len(k)} points kept")
plt.show()
print("Bayes error", data.mixture.bayes_error)
print(np.bincount(y[k]))
assert set(k) <= set(range(n))
assert (neighbors.KNN(1).fit(X[k], y[k]).predict(X) == y).all()
len(k), q - r
print("-" * 40)
"""


def handout():
    return [cell.source for cell in homework("hw1").handout.cells]


def author(key, draw, usual=False):
    """A usual author writes every function in the likeliest way."""

    def steps(script, usual):
        ways = [line.split(" | ") for line in script.strip("\n").split("\n")]
        chosen = (w[0] if usual else draw.choices(w, [5, 3, 2][: len(w)])[0] for w in ways)
        return "¶".join(chosen).split("¶")

    code = [c.source for c in homework("hw1").handout.cells if c.cell_type == "code"]
    for i, source in enumerate(code):
        if name := re.match(r"def (\w+)", source):
            code[i] = source.replace("...", "\n    ".join(steps(FUNCTIONS[name[1]], usual)))
        elif source.endswith("..."):
            extras = draw.sample(EXTRAS.strip().split("\n"), draw.randrange(4))
            code[i] = source.replace("...", "\n".join(steps(EXPERIMENT, False) + extras))
    prose = []
    for following in _word_pairs():
        words = [draw.choice(list(following))]
        for _ in range(draw.randrange(40, 140)):
            words.append(draw.choice(following.get(words[-1]) or list(following)))
        prose.append(" ".join(words))
    return Work(key, code, prose)


@cache
def _word_pairs():
    """For each written question: its own texts count ten times, and all the others' once."""
    written = homework("hw1").written
    tables = []
    for question in written:
        following = defaultdict(list)
        for text in [q.guide + q.prompt for q in written] + [question.guide] * 10:
            for a, b in pairwise(re.findall(r"\$\$?[^$]+\$\$?|[^\s$]+", text)):
                following[a].append(b)
        tables.append(dict(following))
    return tables


def copied_code(cells, draw):
    """With new names, comments and layout, and a line added here and there."""
    names = defaultdict(lambda: f"my_{draw.randrange(10**6)}")
    copies = []
    for cell in cells:
        if cell in handout():
            copies.append(cell)
            continue
        tree = ast.parse(cell)
        for node in ast.walk(tree):
            if isinstance(node, ast.Name) and len(node.id) <= 4 and node.id not in _KEPT:
                node.id = names[node.id]
        lines = [f"{line}  # step {draw.random()}" for line in ast.unparse(tree).split("\n")]
        lines += ["assert True"] * (draw.random() < 0.3)
        lines = [line if "'" in line else line.replace("(", "(\n  ") for line in lines]
        copies.append("\n\n".join(lines))
    return copies


_KEPT = {"np", "len", "max", "sum", "int", "list", "set"}


def copied_prose(answers, draw, changed=0.05):
    """In other lines, with this share of the words changed."""
    return [
        "\n".join(
            f"word{draw.randrange(99)}" if "$" not in word and draw.random() < changed else word
            for word in answer.split()
        )
        for answer in answers
    ]


# What is copied, and by how many. A class has one of these for each ten students, or the first.
RINGS = [("all", 1), ("code", 1), ("prose", 1), ("one answer", 1), ("code", 2), ("all", 9)]


def with_copies(size, draw, usual):
    """This many authors, a share of them usual, with those who copy them. And who is in a ring."""
    works = [author(f"a{i}", draw, draw.random() < usual) for i in range(size)]
    rings = {}
    for source, (what, count) in zip(works[: max(size // 10, 1)], RINGS, strict=False):
        keys = [f"{source.key}-{i}" for i in range(count)]
        rings[frozenset([source.key, *keys])] = what
        longest = max(source.prose, key=lambda answer: len(answer.split()))
        for key in keys:
            own = author(key, draw)
            code = copied_code(source.code, draw) if what in ("all", "code") else own.code
            taken = {"code": [], "one answer": [longest]}.get(what, source.prose)
            works.append(Work(key, code, copied_prose(taken, draw) + own.prose[len(taken) :]))
    draw.shuffle(works)
    return works, rings


def _count_errors():
    for size, classes in (8, 20), (30, 20), (300, 10):
        planted, missed, false = Counter(), Counter(), 0
        for seed in range(classes):
            works, rings = with_copies(size, random.Random(seed), usual=seed % 2 / 2)
            leads = [set(lead.keys) for lead in find_copies(works, handout())]
            planted.update(rings.values())
            missed.update(w for ring, w in rings.items() if not any(ring <= x for x in leads))
            false += sum(not any(lead <= ring for ring in rings) for lead in leads)
        misses = ", ".join(f"{what} {missed[what]} of {count}" for what, count in planted.items())
        print(f"{classes} classes of {size}. False leads: {false}. Rings missed: {misses}.")


if __name__ == "__main__":
    _count_errors()
