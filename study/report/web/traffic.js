if (byId('traffic')) {
  const {rows, ranksPerRow, cells} = data.traffic, canvas = byId('traffic');
  const left = 48, top = 34, right = 84;
  const most = cells.reduce((most, cell) => Math.max(most, cell[2]), 1), least = cells.reduce((least, cell) => Math.min(least, cell[2]), most);
  const side = () => canvas.clientWidth - left - right;

  // The scale is logarithmic, and even the least traffic stands out from none.
  const strength = amount => most > least ? 0.2 + 0.8 * Math.log((amount + 1) / (least + 1)) / Math.log((most + 1) / (least + 1)) : 1;

  function draw() {
    const context = prepare(canvas, top + side() + 8), size = side() / rows, edge = index => Math.round(index * size);
    context.fillStyle = colour('--panel');
    context.fillRect(left, top, side(), side());
    context.fillStyle = colour('--kind-1');
    for (const [from, to, amount] of cells) {
      context.globalAlpha = strength(amount);
      context.fillRect(left + edge(to), top + edge(from), edge(to + 1) - edge(to), edge(from + 1) - edge(from));
    }
    const key = left + side() + 12, keyHeight = most > least ? 90 : 12;
    for (let y = 0; y < keyHeight; y++) {
      context.globalAlpha = most > least ? 1 - 0.8 * y / keyHeight : 1;
      context.fillRect(key, top + y, 12, 1);
    }
    context.globalAlpha = 1;
    context.fillStyle = colour('--faint');
    context.fillText(bytes(most), key + 17, top + 6);
    if (most > least) context.fillText(bytes(least), key + 17, top + keyHeight - 6);
    context.fillText('to rank', left, 8);
    const every = 2 ** Math.max(0, Math.ceil(Math.log2((ranksPerRow > 8 ? 40 : 26) / size)));
    for (let row = 0; row < rows; row += every) {
      context.textAlign = 'center';
      context.fillText(row * ranksPerRow, left + (row + 0.5) * size, top - 9);
      context.textAlign = 'right';
      context.fillText(row * ranksPerRow, left - 6, top + (row + 0.5) * size);
    }
    context.fillText('from', left - 14, top - 12);
  }

  function pick(x, y) {
    const from = Math.floor((y - top) / side() * rows), to = Math.floor((x - left) / side() * rows);
    const cell = cells.find(cell => cell[0] === from && cell[1] === to);
    return cell && {
      text: `${rankRange(from, ranksPerRow)} to ${rankRange(to, ranksPerRow)}\n${bytes(cell[2])} in ${cell[3]} ${cell[3] === 1 ? 'message' : 'messages'}`,
      line: lineAt(cell[4]),
    };
  }

  chart(canvas, draw, pick);
}
