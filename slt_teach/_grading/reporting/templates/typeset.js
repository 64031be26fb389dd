// Loaded before MathJax. Each element of class "formulas" is typeset as it nears the window, and
// `(await window.typesetter)(element)` typesets any other at once, even outside the document.
// Each has a TeX of its own, so the commands that it defines reach no other. A formula can do
// nothing but be a formula, and one that is wrong or runs away is shown as it was typed.
{
  const PACKAGES = `base ams amscd bbox boldsymbol braket cancel cases centernot color
    configmacros enclose extpfeil gensymb mathtools newcommand noundefined textcomp textmacros
    upgreek verb`.split(/\s+/);
  const FORBIDDEN = [
    "href",
    "src",
    "style",
    "class",
    "id",
    "fontfamily",
    "fontweight",
    "fontstyle",
  ];
  const STEPS = { formula: 20_000, element: 60_000 }; // tokens read, and nodes made
  const MOST_COLUMNS = 100;
  const left = { ...STEPS };

  const spend = () => {
    if (left.formula-- < 0 || left.element-- < 0) throw new Error("This is too long to typeset");
  };

  // MathJax's own limit starts afresh inside every argument, so nested macros escape it.
  const limit = ({ input, core }) => {
    const parser = input.tex.TexParser.default.prototype;
    const factory = core.MmlTree.MmlFactory.MmlFactory.prototype;
    for (const [owner, name] of [
      [parser, "parse"],
      [factory, "create"],
    ]) {
      const original = owner[name];
      owner[name] = function (...values) {
        spend();
        return original.apply(this, values);
      };
    }
    const { GetArgument } = parser;
    parser.GetArgument = function (command, ...values) {
      const argument = GetArgument.call(this, command, ...values);
      if (/align(ed)?at/.test(command) && argument > MOST_COLUMNS) {
        throw new Error("This has too many columns");
      }
      return argument;
    };
  };

  const disarm = (node) => {
    const attributes = node.attributes?.getAllAttributes() ?? {};
    for (const [name, value] of Object.entries(attributes)) {
      if (FORBIDDEN.includes(name) || /url\(|\\/i.test(value)) delete attributes[name];
    }
  };

  const draw = (math, page) => {
    left.formula = STEPS.formula;
    math.setMetrics(16, 8, 700, 1e6, 1); // sizes come out in ex, so nothing needs measuring
    try {
      math.compile(page);
      math.root.walkTree(disarm);
      left.formula = STEPS.formula;
      math.typeset(page);
      if (!math.isEscaped) Object.assign(math.typesetRoot, { role: "img", ariaLabel: math.math });
    } catch (error) {
      const textContent = math.start.delim + math.math + math.end.delim;
      const typed = { className: "not-typeset", title: error.message, textContent };
      math.typesetRoot = Object.assign(document.createElement("code"), typed);
    }
  };

  const start = (parts) => {
    limit(parts);
    parts.handlers.html_ts.RegisterHTMLHandler(parts.adaptors.browserAdaptor.browserAdaptor());
    const OutputJax = new parts.output.svg_ts.SVG({ fontCache: "none" });
    const open = (elements) => {
      const InputJax = new parts.input.tex_ts.TeX({
        packages: PACKAGES,
        macros: { require: ["", 1] }, // every package that is allowed is loaded already
        inlineMath: [
          ["$", "$"],
          ["\\(", "\\)"],
        ],
        formatError(_, error) {
          throw error;
        },
      });
      return parts.mathjax.mathjax
        .document(document, { InputJax, OutputJax })
        .findMath({ elements });
    };
    const sheet = new CSSStyleSheet(); // which a strict CSP allows, unlike a <style>
    sheet.replaceSync(OutputJax.styleSheet(open([])).textContent);
    document.adoptedStyleSheets.push(sheet);

    return (element) => {
      left.element = STEPS.element;
      const page = open([element]);
      const formulas = [...page.math];
      for (const math of formulas) draw(math, page);
      for (const math of formulas.reverse()) math.updateDocument(page);
    };
  };

  const watch = (typeset) => {
    const near = (entries) => {
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
        watcher.unobserve(target);
        typeset(target);
      }
    };
    const watcher = new IntersectionObserver(near, { rootMargin: "1500px" });
    for (const element of document.querySelectorAll(".formulas")) watcher.observe(element);
  };

  window.typesetter = new Promise((resolve) => {
    window.MathJax = { startup: { ready: () => resolve(start(window.MathJax._)) } };
  });
  addEventListener("DOMContentLoaded", () => window.typesetter.then(watch));
}
