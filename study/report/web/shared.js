'use strict';
const byId = id => document.getElementById(id);
const data = JSON.parse(byId('data').textContent);
const sum = numbers => numbers.reduce((a, b) => a + b, 0);

// Strings become text nodes, so nothing from a trace or a source file is ever parsed as markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function scaled(value, units, step, digits = 3) {
  let unit = 0;
  for (; unit < units.length - 1 && value >= step * 0.9995; unit++) value /= step;
  return Number(value.toPrecision(digits)) + units[unit];
}
const seconds = (s, digits) => s ? scaled(s * 1e12, ['ps', 'ns', 'µs', 'ms', 's'], 1000, digits) : '0';
const bytes = b => scaled(b, [' B', ' kB', ' MB', ' GB', ' TB', ' PB'], 1000);
const lineAt = index => data.lines[Math.min(index, data.lines.length - 1)];

function rankRange(index, each) {
  const first = index * each, last = Math.min(first + each, data.ranks) - 1;
  return first === last ? `rank ${first}` : `ranks ${first}–${last}`;
}

const colour = name => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
function channels(name) {
  const digits = colour(name).slice(1), full = digits.length === 3 ? digits.replace(/./g, '$&$&') : digits;
  return [0, 2, 4].map(at => parseInt(full.slice(at, at + 2), 16));
}

// Returns a cleared context that draws in CSS pixels.
function prepare(canvas, height) {
  canvas.style.height = height + 'px';
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const context = canvas.getContext('2d');
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = '11px system-ui, sans-serif';
  context.textBaseline = 'middle';
  return context;
}

// Has a chart drawn now and whenever it must change. pick gives the {text, line} under the pointer, if any.
function chart(canvas, draw, pick) {
  const tip = byId('tip');
  canvas.addEventListener('pointermove', event => {
    const picked = pick(event.offsetX, event.offsetY);
    tip.hidden = !picked;
    if (!picked) return;
    tip.textContent = `${picked.text}\n${[picked.line.op, picked.line.place].filter(Boolean).join(' at ')}`;
    tip.style.left = Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20) + 'px';
    tip.style.top = Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 6) + 'px';
  });
  canvas.addEventListener('pointerleave', () => { tip.hidden = true; });
  canvas.addEventListener('click', event => {
    const picked = !event.defaultPrevented && pick(event.offsetX, event.offsetY);
    tip.hidden = true;
    if (picked) goTo(picked.line.place);
  });
  addEventListener('resize', draw);
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', draw);
  draw();
}
