export interface JsonBatch {
  /** The index of its first row. */
  first: number;
  length: number;
  /** A JSON array. */
  data: Buffer;
}

/** Each batch ends with the row that brings it to `characters`. No rows make no batch. */
export function* jsonBatches<Row>(
  rows: Row[],
  characters: number,
  toJson: (row: Row) => unknown,
): Generator<JsonBatch> {
  for (let end = 0; end < rows.length;) {
    const first = end;
    let text = '';
    while (end < rows.length && text.length < characters)
      text += `${text ? ',' : '['}${JSON.stringify(toJson(rows[end++]))}`;
    yield { first, length: end - first, data: Buffer.from(`${text}]`) };
  }
}
