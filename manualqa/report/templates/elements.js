const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const pageName = ([manual, page]) => `${manual}, page ${page}`;

// Strings become text nodes here, and are never parsed as markup: that keeps manuals' text inert.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

function button(label, onclick, title = "") {
  return Object.assign(element("button", "", label), { type: "button", onclick, title });
}

function image(path, description) {
  const src = "./" + path.split("/").map(encodeURIComponent).join("/");
  return Object.assign(new Image(), { loading: "lazy", alt: description, src });
}

// A picture of a page is [path, width, height], with the size in points.
function placed(node, [x0, y0, x1, y1], [, width, height]) {
  Object.assign(node.style, {
    left: `${(100 * x0) / width}%`,
    top: `${(100 * y0) / height}%`,
    width: `${(100 * (x1 - x0)) / width}%`,
    height: `${(100 * (y1 - y0)) / height}%`,
  });
  return node;
}

function sheet(tag, name, picture, regions) {
  const highlights = regions.map(([, , ...box]) => placed(element("span", "highlight"), box, picture));
  const view = element(tag, "page", image(picture[0], name), ...highlights);
  view.style.aspectRatio = `${picture[1]} / ${picture[2]}`;
  return view;
}
