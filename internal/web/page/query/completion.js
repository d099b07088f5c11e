// Suggests what may come at the caret. A suggestion replaces the text from start to end with the two texts
// of insert, and the caret goes between them. In a template, | marks that place.

const mostSuggestions = 40;

const same = (a, b) => a.toLowerCase() === b.toLowerCase();

/** isQuery tells a query, or a saved query's name, from a sentence. */
export const isQuery = (text, saved) => /^\s*\(|[\p{L}\w]\(/u.test(text) || saved.some(q => q.Name === text.trim());

/** ranked keeps the names with a word that starts as typed, such as TurningLeft for "left", and puts first those that start so. */
function ranked(suggestions, typed) {
  const place = ({ name }) => name.split(/(?=\p{Lu})|(?<=[\s_-])/u).findIndex((_, i, words) => same(words.slice(i).join('').slice(0, typed.length), typed));
  return suggestions.filter(s => place(s) >= 0).sort((a, b) => Math.sign(place(a)) - Math.sign(place(b))).slice(0, mostSuggestions);
}

/** template writes a predicate with the arguments that it needs. A class goes to a variable that has none yet. */
function template({ Name: name, Topic, Objects, Texts, NeedsThreshold }, text, classes) {
  if (Topic === 'language') return `${name}(|)`;
  if (Topic === 'keypoints') return `a.${name}|`;
  if (Topic !== 'measures' && classes.some(c => same(c, name))) {
    const taken = [...text.matchAll(/([\p{L}\w]+)\((\w+)\)/gu)].filter(call => classes.some(c => same(c, call[1]))).map(call => call[2]);
    return `${name}(${[...'abcdefgh'].find(variable => !taken.includes(variable)) ?? 'a'})|`;
  }
  const texts = Texts.filter(t => !t.Optional).map((_, i) => (i ? "''" : "'|'"));
  const threshold = NeedsThreshold ? [texts.length ? 't' : '|'] : [];
  const call = `${name}(${[...'abc'.slice(0, Objects), ...texts, ...threshold].join(', ')})`;
  if (Topic === 'measures') return call.includes('|') ? `${call} < ` : `${call} > |`;
  return call.includes('|') ? call : `${call}|`;
}

export const classesIn = contents => contents.Attributes.find(a => a.Name === 'class')?.Values.map(v => v.Name) ?? [];

export const insertionOf = (word, text, contents) => template(word, text, classesIn(contents)).split('|');

/** valuesFor lists what may stand in the quotes of a call, given the texts before it there. */
function valuesFor(name, earlier, { words, contents }) {
  const valuesOf = attribute => contents.Attributes.find(a => same(a.Name, attribute))?.Values.map(v => v.Name);
  const word = words.find(w => same(w.Name, name));
  const wanted = word?.Texts[earlier.length];
  if (wanted?.Name === 'zone' || wanted?.Name === 'line') return contents.Zones.filter(z => Boolean(z.line) === (wanted.Name === 'line')).map(z => z.name);
  if (wanted?.Name === 'attribute') return contents.Attributes.map(a => a.Name);
  if (wanted?.Name === 'value') return valuesOf(earlier[0]) ?? [];
  return wanted?.Choices.length ? wanted.Choices : valuesOf(name) ?? [];
}

/** suggest offers nothing in a sentence, nor before a word is begun, unless it is forced. */
export function suggest(text, caret, vocabulary, forced) {
  const { words, contents } = vocabulary;
  const before = text.slice(0, caret);
  const asQuery = isQuery(text, []);
  const quoted = asQuery && before.match(/([\p{L}\w]+)\(((?:[^()']|'[^']*')*)'([^']*)$/u);
  if (quoted) {
    const [, name, others, typed] = quoted;
    const closing = text.slice(caret).match(/^'\)?/)?.[0] ?? '';
    return ranked([...new Set(valuesFor(name, others.match(/(?<=')[^',]+(?=')/g) ?? [], vocabulary))].map(value => ({
      name: value, label: value, start: caret - typed.length, end: caret + closing.length,
      insert: [value.replaceAll("'", "''") + (closing || "'"), ''],
    })), typed);
  }
  const typed = before.match(/[\p{L}\w]*$/u)[0];
  const lead = before.slice(0, caret - typed.length);
  const parts = words.filter(w => w.Topic === 'keypoints');
  if (asQuery && /[(,]\s*\p{L}\w*\.$/u.test(lead)) {
    return ranked(parts.map(w => ({ start: lead.length, end: caret, name: w.Name, label: w.Name, doc: 'keypoint', insert: [w.Name, ''] })), typed);
  }
  const alone = text.trim() === typed;
  const variable = /[(,]\s*$/.test(lead) && /^[a-z]\d*$/.test(typed);
  if (!forced && (!typed || variable || /^\d/.test(typed) || text[caret] === '(' || !(asQuery || (alone && typed.length > 1)))) return [];
  const place = { start: lead.length, end: caret };
  return ranked([
    ...(alone ? contents.Saved : []).map(q => ({ ...place, name: q.Name, label: q.Name, doc: 'saved query', insert: [q.Name, ''] })),
    ...words.filter(w => w.Available && !parts.includes(w)).map(w => ({
      ...place, name: w.Name, label: w.Usage, insert: insertionOf(w, text, contents),
      doc: w.TrueWhen + (w.Thresholds ? ` (${w.Topic === 'measures' ? 'in' : 't:'} ${w.Thresholds})` : ''),
    })),
  ], typed);
}
