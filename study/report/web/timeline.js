{
  const {lanes, ranksPerLane, columns, path} = data.timeline, canvas = byId('timeline'), kinds = data.kinds.length;
  const decode = text => new DataView(Uint8Array.from(atob(text ?? ''), c => c.charCodeAt(0)).buffer);

  // A lane is a row of items, either spans or cells. Times are shares of the run.
  function spanLane(records) {
    const size = 11;
    return {
      count: records.byteLength / size,
      end: i => records.getFloat64(i * size, true),
      share: (i, kind) => records.getUint8(i * size + 8) === kind ? 1 : 0,
      line: i => lineAt(records.getUint16(i * size + 9, true)),
    };
  }
  function cellLane(records, lane) {
    const size = kinds + 2, first = lane * columns * size;
    return {
      count: columns,
      end: i => (i + 1) / columns,
      share: (i, kind) => records.getUint8(first + i * size + kind) / 255,
      line: i => lineAt(records.getUint16(first + i * size + kinds, true)),
    };
  }
  const cells = decode(data.timeline.cells);
  const rows = Array.from({length: lanes}, (_, lane) => columns ? cellLane(cells, lane) : spanLane(decode(data.timeline.spans[lane])));
  const startOf = (row, i) => i ? row.end(i - 1) : 0;

  function itemAt(row, time) {
    let low = 0, high = row.count;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (row.end(middle) > time) high = middle; else low = middle + 1;
    }
    return low;
  }

  const left = 48, top = 20, laneHeight = Math.max(2, Math.min(24, Math.floor(260 / lanes)));
  const narrowest = columns ? 16 / columns : 1e-9;
  let from = 0, to = 1, drag;
  const width = () => canvas.clientWidth - left;
  const xOf = time => left + (time - from) / (to - from) * width();
  const timeAt = x => from + (x - left) / width() * (to - from);

  // Each pixel blends all that it covers, so that short calls neither vanish nor flicker.
  function paintLanes(context) {
    const pixels = Math.max(1, Math.round(width() * devicePixelRatio)), image = new ImageData(pixels, lanes);
    const palette = data.kinds.map((_, kind) => channels(`--kind-${kind}`)), mixed = new Float32Array(4 * pixels);
    rows.forEach((row, lane) => {
      mixed.fill(0);
      for (let i = itemAt(row, from); i < row.count && startOf(row, i) < to; i++) {
        const a = Math.max((startOf(row, i) - from) / (to - from), 0) * pixels, b = Math.min((row.end(i) - from) / (to - from), 1) * pixels;
        for (let kind = 0; kind < kinds; kind++) {
          const share = row.share(i, kind);
          for (let x = Math.floor(a); share && x < b; x++) {
            const weight = share * (Math.min(b, x + 1) - Math.max(a, x));
            for (let c = 0; c < 3; c++) mixed[4 * x + c] += weight * palette[kind][c];
            mixed[4 * x + 3] += weight;
          }
        }
      }
      mixed.forEach((value, at) => { image.data[4 * lane * pixels + at] = at % 4 === 3 ? 255 * value : value / mixed[at | 3]; });
    });
    const sheet = new OffscreenCanvas(pixels, lanes);
    sheet.getContext('2d').putImageData(image, 0, 0);
    context.imageSmoothingEnabled = false;
    context.drawImage(sheet, left, top, width(), lanes * laneHeight);
    context.fillStyle = colour('--paper');
    for (let lane = 1; lane < lanes && laneHeight >= 6; lane++) context.fillRect(left, top + lane * laneHeight - 1, width(), 1);
  }

  function paintAxes(context) {
    context.fillStyle = colour('--faint');
    context.textAlign = 'right';
    context.fillText('rank', left - 6, top / 2);
    const every = 2 ** Math.max(0, Math.ceil(Math.log2(14 / laneHeight)));
    for (let lane = 0; lane < lanes; lane += every) context.fillText(lane * ranksPerLane, left - 6, top + lane * laneHeight + Math.max(laneHeight / 2, 5));
    const rough = (to - from) * data.seconds / Math.max(width() / 110, 1), power = 10 ** Math.floor(Math.log10(rough));
    const step = power * [1, 2, 5, 10].find(factor => factor * power >= rough);
    context.textAlign = 'left';
    for (let tick = Math.ceil(from * data.seconds / step); tick * step < to * data.seconds; tick++) {
      const x = xOf(tick * step / data.seconds);
      context.fillRect(x, top - 14, 1, 14);
      context.fillText(seconds(tick * step, String(tick).length + 1), x + 4, top / 2);
    }
  }

  function paintPath(context) {
    context.save();
    context.beginPath();
    context.rect(left, top, width(), lanes * laneHeight);
    context.clip();
    context.beginPath();
    const visible = path.filter(([, start, end]) => end >= from && start <= to), clamped = time => xOf(Math.min(Math.max(time, from), to));
    // The steps between ranks would hide the lanes if there were many.
    const step = visible.length * 8 < width() ? 'lineTo' : 'moveTo';
    for (const [lane, start, end] of visible) {
      context[step](clamped(end), top + (lane + 0.5) * laneHeight);
      context.lineTo(clamped(start), top + (lane + 0.5) * laneHeight);
    }
    context.strokeStyle = colour('--ink');
    context.lineWidth = 1.25;
    context.stroke();
    context.restore();
  }

  function draw() {
    const context = prepare(canvas, top + lanes * laneHeight + 6);
    paintLanes(context);
    paintAxes(context);
    if (byId('show-path').checked) paintPath(context);
    if (drag) {
      context.globalAlpha = 0.25;
      context.fillStyle = colour('--ink');
      context.fillRect(drag.from, top, drag.to - drag.from, lanes * laneHeight);
    }
    canvas.dataset.view = `${from} ${to}`;
  }

  function view(middle, length) {
    length = Math.min(Math.max(length, narrowest), 1);
    from = Math.min(Math.max(middle - length / 2, 0), 1 - length);
    to = from + length;
    draw();
  }

  function pick(x, y) {
    const lane = Math.floor((y - top) / laneHeight), row = rows[lane], i = row && itemAt(row, timeAt(x));
    if (!row || x < left || i >= row.count) return null;
    const shares = data.kinds.map((name, kind) => [name, row.share(i, kind)]).filter(([, share]) => share >= 0.005);
    const what = columns ? shares.map(([name, share]) => `${Math.round(100 * share)}% ${name}`).join(', ')
      : `${seconds((row.end(i) - startOf(row, i)) * data.seconds)} ${shares[0][0]}`;
    return {text: `${rankRange(lane, ranksPerLane)}, from ${seconds(startOf(row, i) * data.seconds, 6)}\n${what}`, line: row.line(i)};
  }

  const isDragged = () => drag && Math.abs(drag.to - drag.from) > 4;
  canvas.addEventListener('pointerdown', event => {
    drag = {from: event.offsetX, to: event.offsetX};
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener('pointermove', event => {
    if (drag) { drag.to = event.offsetX; draw(); }
  });
  canvas.addEventListener('pointercancel', () => { drag = null; });
  canvas.addEventListener('click', event => {
    const ends = isDragged() && [timeAt(drag.from), timeAt(drag.to)];
    drag = null;
    if (!ends) return;
    event.preventDefault();
    view((ends[0] + ends[1]) / 2, Math.abs(ends[1] - ends[0]));
  });
  const moves = {'zoom-in': [0, 0.5], 'zoom-out': [0, 2], 'zoom-all': [0, Infinity], 'pan-left': [-0.5, 1], 'pan-right': [0.5, 1]};
  for (const [id, [shift, factor]] of Object.entries(moves)) {
    byId(id).addEventListener('click', () => view((from + to) / 2 + shift * (to - from), factor * (to - from)));
  }
  byId('show-path').addEventListener('change', draw);
  chart(canvas, draw, pick);
}
