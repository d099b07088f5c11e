import { h, svg } from './dom.js';

const outlines = {
  play: 'M7 4.5v15l12-7.5z',
  pause: 'M8 5v14M16 5v14',
  back: 'M17 6l-8 6 8 6zM6 6v12',
  forward: 'M7 6l8 6-8 6zM18 6v12',
  trail: 'M3 19c6 0 3-10 10-10M14 5h7v7h-7z',
  map: 'M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14',
  expand: 'M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5',
  yes: 'M5 12.5l4.5 4.5L19 7.5',
  no: 'M6 6l12 12M18 6L6 18',
  skip: 'M6 12h12',
  undo: 'M9 5L4 10l5 5M4 10h10a5 5 0 010 10h-3',
  search: 'M11 4a7 7 0 100 14 7 7 0 000-14zM16 16l5 5',
  plus: 'M12 5v14M5 12h14',
  download: 'M12 4v11M7 11l5 5 5-5M5 20h14',
  save: 'M7 4h10v16l-5-4-5 4z',
  edit: 'M4 20l1-4L16 5l3 3L8 19zM14 7l3 3',
  copy: 'M9 9h11v11H9zM5 15H4V4h11v1',
  trash: 'M5 7h14M10 4h4M7 7l1 13h8l1-13',
  theme: 'M20 14.5A8.5 8.5 0 019.5 4 8.5 8.5 0 1020 14.5z',
  keys: 'M3 6h18v12H3zM7 10h.01M11 10h.01M15 10h.01M8 14h8',
  grid: 'M4 4h6.5v6.5H4zM13.5 4H20v6.5h-6.5zM4 13.5h6.5V20H4zM13.5 13.5H20V20h-6.5z',
  teach: 'M2 9l10-5 10 5-10 5zM6 11.5V17c3 3 9 3 12 0v-5.5',
  zone: 'M5 8l9-4 6 8-5 8-11-3z',
  table: 'M4 5h16v14H4zM4 10h16M4 14.5h16M10 5v14',
  report: 'M6 3h8l5 5v13H6zM14 3v5h5M9.5 13h6M9.5 17h6',
  line: 'M5 19L19 5M4 16l4 4M16 4l4 4',
  alert: 'M12 4l9 16H3zM12 10v4M12 17h.01',
};

export const icon = name => svg('svg.icon', { viewBox: '0 0 24 24', 'aria-hidden': true }, svg('path', { d: outlines[name] }));

export const iconButton = (name, label, onclick) => h('button.quiet.square', { type: 'button', title: label, 'aria-label': label, onclick }, icon(name));
