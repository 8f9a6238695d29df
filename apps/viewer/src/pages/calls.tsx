import { useCallFeed } from '../parts/call-feed.js';
import { CallTable } from '../parts/call-table.js';
import { Card, Loading, Note, Title } from '../parts/layout.js';
import { Search } from '../parts/search.js';
import { change, route } from '../route.js';

export function Calls() {
  const { calls, table, pauseButton, paging } = useCallFeed();
  const { parameters } = route.value;
  const failedOnly = parameters.failed !== undefined;
  const filters = ['tool', 'fingerprint'].filter((name) => parameters[name] !== undefined);
  return (
    <>
      <Title text="Calls">
        <div class="controls">
          {filters.map((name) => (
            <button
              key={name}
              type="button"
              class="button on cut"
              title="Remove this filter"
              onClick={() => change({ [name]: undefined, of: undefined })}
            >
              × {name} {parameters[name]}
            </button>
          ))}
          <Search label="Search calls" />
          <button
            type="button"
            class={failedOnly ? 'button on' : 'button'}
            aria-pressed={failedOnly}
            onClick={() => change({ failed: failedOnly ? undefined : '1' })}
          >
            Failed only
          </button>
          {pauseButton}
        </div>
      </Title>
      <Card>
        {!calls ? (
          <Loading />
        ) : calls.length === 0 ? (
          <Note>No call matches.</Note>
        ) : (
          <CallTable calls={calls} {...table} />
        )}
        {paging}
      </Card>
    </>
  );
}
