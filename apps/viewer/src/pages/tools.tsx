import { useLive } from '../live.js';
import { Card, Loading, Note, Title } from '../parts/layout.js';
import { Search } from '../parts/search.js';
import { ToolTable } from '../parts/tool-table.js';
import { counted, number } from '../wording.js';

export function Tools() {
  const data = useLive('tools');
  return (
    <>
      <Title text="Tools">
        <div class="controls">
          <Search label="Search tools" />
        </div>
      </Title>
      <Card>
        {!data ? (
          <Loading />
        ) : data.count === 0 ? (
          <Note>No tool matches.</Note>
        ) : (
          <>
            <ToolTable tools={data.rows} columns={['calls', 'failed', 'p50', 'p95', 'cost', 'size']} />
            <Note>
              {data.count > data.rows.length &&
                `These are the ${number(data.rows.length)} most called of ${number(data.count)}. `}
              Size is the length of a tool's definition. Together they have {counted(data.size, 'character')}, which a
              client puts into its model's context.
            </Note>
          </>
        )}
      </Card>
    </>
  );
}
