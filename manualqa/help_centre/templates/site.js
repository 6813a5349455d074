"use strict";

const RESULTS_SHOWN = 50;
const { root, index } = document.body.dataset;
const box = document.getElementById("search");
const found = document.getElementById("found");
let articles = null;

// Case, accents and punctuation do not count.
const plain = (text) =>
  text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]|[^\p{L}\p{N}\p{M}\s]/gu, "");
const address = (path) => root + path.split("/").map(encodeURIComponent).join("/");

// The search index calls this when it has loaded.
function useArticles(rows) {
  articles = rows.map(([path, question, product, text]) => ({
    path, question, product, title: plain(`${question} ${product}`), text: plain(text),
  }));
  search();
}

// Articles with all the words come first. A word counts more if it is rare, and if it is in the question.
function ranked(words) {
  const has = (article, word) => article.title.includes(word) || article.text.includes(word);
  const weights = words.map((word) => Math.log(1 + articles.length / (1 + articles.filter((a) => has(a, word)).length)));
  const scored = articles.map((article) => ({
    article,
    count: words.filter((word) => has(article, word)).length,
    score: words.reduce((sum, word, at) => sum + weights[at] * (has(article, word) + article.title.includes(word)), 0),
  }));
  const complete = scored.filter(({ count }) => count === words.length);
  const matches = complete.length ? complete : scored.filter(({ count }) => 2 * count > words.length);
  return matches.sort((a, b) => b.score - a.score).map(({ article }) => article);
}

function link({ path, question, product }) {
  const anchor = Object.assign(document.createElement("a"), { href: address(path), textContent: question });
  anchor.append(Object.assign(document.createElement("small"), { textContent: product }));
  const item = document.createElement("li");
  item.append(anchor);
  return item;
}

function search() {
  const words = plain(box.value).match(/\S+/g) ?? [];
  if (words.length && !articles) {
    // Loaded at the first search, since most visitors only read one article.
    articles = [];
    document.head.append(Object.assign(document.createElement("script"), { src: address(index) }));
    return;
  }
  const matches = words.length ? ranked(words) : [];
  found.querySelector("ul").replaceChildren(...matches.slice(0, RESULTS_SHOWN).map(link));
  found.querySelector("p").hidden = matches.length > 0;
  found.hidden = !words.length;
  document.querySelector("main").hidden = words.length > 0;
}

box.addEventListener("input", search);
