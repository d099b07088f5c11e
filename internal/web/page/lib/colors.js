// Colours for the stage, which is dark in both themes.

const roles = ['#ffb224', '#3cc8f4', '#ff7ab8', '#6ee08f', '#b79cff', '#ff8a5c', '#e4e86a', '#7fe3d4'];
const classes = ['#9db8ff', '#8fdcc2', '#f0c987', '#e9a6d4', '#c3b1f5', '#a9d98b', '#f2a99b', '#8fd3ea'];
const paints = new Map(Object.entries({
  red: '#e5484d', blue: '#3e7bfa', green: '#30a46c', yellow: '#f5d90a', white: '#f4f5f7', gray: '#8b919c', grey: '#8b919c', black: '#000000',
}));

/** roleColor marks a query's nth variable, in the diagram and on the stage alike. */
export const roleColor = n => roles[n % roles.length];

export function classColor(name) {
  let hash = 0;
  for (const character of name.toLowerCase()) hash = (hash * 37 + character.codePointAt(0)) % 1009;
  return classes[hash % classes.length];
}

/** paintColor is the colour that an attribute's value names, if it names one. */
export function paintColor(name = '') {
  return paints.get(name.toLowerCase()) ?? (/^[a-z]+$/i.test(name) && CSS.supports('color', name) ? name : undefined);
}
