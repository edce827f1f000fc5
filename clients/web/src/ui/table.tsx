import type { ComponentChildren } from "preact";

export interface Column<Row> {
  title: string;
  cell: (row: Row, index: number) => ComponentChildren;
  isNumber?: boolean;
  /** Left out on a phone. */
  isExtra?: boolean;
}

interface Props<Row> {
  /** A label for screen readers. */
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
  rowKey?: (row: Row) => string | number;
  isMarked?: (row: Row) => boolean;
  /** The text that is shown when there are no rows. */
  empty?: string;
}

export function Table<Row>({ label, columns, rows, rowKey, isMarked, empty }: Props<Row>) {
  if (rows.length === 0 && empty) return <p class="empty">{empty}</p>;
  const style = ({ isNumber, isExtra }: Column<Row>) =>
    `${isNumber ? "number" : ""} ${isExtra ? "extra" : ""}`;
  return (
    // It may scroll sideways, so the keyboard must be able to reach it.
    <div class="table" role="group" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map((column) => (
              <th scope="col" class={style(column)}>
                {column.title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={rowKey?.(row) ?? index} class={isMarked?.(row) ? "marked" : ""}>
              {columns.map((column) => (
                <td class={style(column)}>{column.cell(row, index)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
