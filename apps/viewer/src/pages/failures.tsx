import { useLive } from '../live.js';
import { FailureTable } from '../parts/failure-table.js';
import { Card, Loading, Note, Title } from '../parts/layout.js';
import { Search } from '../parts/search.js';
import { route } from '../route.js';
import { number } from '../wording.js';

export function Failures() {
  const data = useLive('failures');
  const none = route.value.parameters.q ? 'No failure matches.' : 'Nothing failed within this time range and server.';
  return (
    <>
      <Title text="Failures">
        <div class="controls">
          <Search label="Search failures" />
        </div>
      </Title>
      <Card>
        {!data ? <Loading /> : data.count === 0 ? <Note>{none}</Note> : <FailureTable rows={data.rows} />}
        {data && data.count > data.rows.length && (
          <Note>
            These are the {data.rows.length} most frequent of {number(data.count)}. Search to find the others.
          </Note>
        )}
      </Card>
    </>
  );
}
