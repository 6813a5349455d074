// Marks the words and pictures that only one of two answers has.
const differing = new Highlight();
CSS.highlights.set("differs", differing);

function wordsIn(answer) {
  const words = [];
  const walker = document.createTreeWalker(answer, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    for (const match of walker.currentNode.data.matchAll(/\S+/g)) words.push([walker.currentNode, match]);
  }
  return words;
}

function markWhatDiffers(answer, other) {
  const spare = new Map();
  for (const [, [word]] of wordsIn(other)) spare.set(word, (spare.get(word) ?? 0) + 1);
  for (const [node, match] of wordsIn(answer)) {
    const [word] = match;
    if (spare.get(word)) {
      spare.set(word, spare.get(word) - 1);
    } else {
      const ends = { startOffset: match.index, endOffset: match.index + word.length };
      differing.add(new StaticRange({ startContainer: node, endContainer: node, ...ends }));
    }
  }
  const pictures = new Set([...other.querySelectorAll("img")].map((picture) => picture.src));
  for (const picture of answer.querySelectorAll("img")) picture.classList.toggle("differs", !pictures.has(picture.src));
}
