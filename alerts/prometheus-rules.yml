# increase() misses a series' first sample, which for a short-lived process is all that it has to say. So the recording
# rules work out how much each counter grew. The rules run in order, and must stay in one group.
groups:
  - name: mcp
    interval: 1m
    rules:
      # Each counter's latest value, with its name in the label `counter`. It is 0 once a restarted process lacks it.
      # A Collector adds the unit to a histogram's name; the JS Prometheus exporter does not.
      # A client's calls get the label that its other counters have, so that a gateway's two sides stay apart.
      - record: mcp:counter:value
        expr: |
          label_replace(
            label_replace(
              last_over_time({__name__=~"mcp_tool_(errors|silent_failures|unflagged_failures|cost|loop_detected|schema_drift_detected|result_oversized|definition_invalid|secret_detected|pin_mismatch)_total|mcp_(server|client)_operation_duration(_seconds)?_count", gen_ai_tool_name!=""}[5m]),
              "counter", "$1", "__name__", "mcp_(?:tool_)?(.+?)(?:_total|(?:_seconds)?_count)"
            ),
            "mcp_side", "client", "counter", "client_operation_duration"
          )
          or 0 * last_over_time(mcp:counter:value[1d] offset 1s)
          and on (job, instance) last_over_time({__name__=~"up|target_info"}[5m]) == 1

      # A series that these rules have not seen before. Its first sample may hold weeks of counting, and so is left out,
      # if Prometheus has only just begun to scrape its job or anything at all, or if these rules are new.
      - record: mcp:counter:first
        expr: |
          mcp:counter:value
          unless last_over_time(mcp:counter:value[1d] offset 1s)
          unless on (job) (up unless on (job) last_over_time(up[1d] offset 2m))
          unless on () (up unless on () last_over_time(up[1d] offset 2m))
          unless on () (up offset 5m unless on () last_over_time(mcp:rules:ran[1d] offset 1s))

      # The growth since these rules last ran. A counter that fell has restarted from 0. Spend from a long gap in the
      # scrapes is left out, since it may be from any hour.
      - record: mcp:counter:growth
        expr: |
          (
            mcp:counter:value - last_over_time(mcp:counter:value[1d] offset 1s) > 0
            unless (mcp:counter:value{counter="cost"} unless last_over_time(mcp:counter:value[15m] offset 1s))
          )
          or mcp:counter:value < last_over_time(mcp:counter:value[1d] offset 1s)
          or mcp:counter:first

      - record: mcp:rules:ran
        expr: vector(1)

      # Ranges are a second short, because Prometheus 2 counts the samples at both ends.
      - record: mcp:tool:growth10m
        expr: |
          sum by (job, mcp_side, gen_ai_tool_name, counter, mcp_loop_kind, mcp_tool_schema_drift_breaking) (
            sum_over_time(mcp:counter:growth[9m59s])
          )

      - record: mcp:tool:calls10m
        expr: sum by (job, mcp_side, gen_ai_tool_name) (mcp:tool:growth10m{counter=~".+_operation_duration"})

      - alert: McpToolErrorRate
        expr: |
          sum by (job, mcp_side, gen_ai_tool_name) (mcp:tool:growth10m{counter="errors"}) >= 10
          and sum by (job, mcp_side, gen_ai_tool_name) (mcp:tool:growth10m{counter="errors"}) / mcp:tool:calls10m > 0.2
          # A tool with few calls needs longer to fail ten times.
          or sum by (job, mcp_side, gen_ai_tool_name) (sum_over_time(mcp:counter:growth{counter="errors"}[59m59s])) >= 10
            >= sum by (job, mcp_side, gen_ai_tool_name) (sum_over_time(mcp:counter:growth{counter=~".+_operation_duration"}[59m59s]))
          and on (job, mcp_side, gen_ai_tool_name) mcp:tool:growth10m{counter="errors"} > 0
        for: 5m
        annotations:
          summary: '{{ $labels.gen_ai_tool_name }} throws or breaks on over a fifth of its calls'

      - alert: McpSilentFailureRate
        expr: |
          sum by (job, mcp_side, gen_ai_tool_name) (mcp:tool:growth10m{counter="silent_failures"}) >= 10
          and sum by (job, mcp_side, gen_ai_tool_name) (mcp:tool:growth10m{counter="silent_failures"}) / mcp:tool:calls10m > 0.2
          or sum by (job, mcp_side, gen_ai_tool_name) (sum_over_time(mcp:counter:growth{counter="silent_failures"}[59m59s])) >= 10
            >= sum by (job, mcp_side, gen_ai_tool_name) (sum_over_time(mcp:counter:growth{counter=~".+_operation_duration"}[59m59s]))
          and on (job, mcp_side, gen_ai_tool_name) mcp:tool:growth10m{counter="silent_failures"} > 0
        for: 5m
        annotations:
          summary: '{{ $labels.gen_ai_tool_name }} returns isError on over a fifth of its calls'

      - alert: McpUnflaggedFailureRate
        expr: |
          sum by (job, mcp_side, gen_ai_tool_name) (mcp:tool:growth10m{counter="unflagged_failures"}) >= 10
          and sum by (job, mcp_side, gen_ai_tool_name) (mcp:tool:growth10m{counter="unflagged_failures"}) / mcp:tool:calls10m > 0.5
        for: 5m
        annotations:
          summary: '{{ $labels.gen_ai_tool_name }} returns what reads as an error, without isError, on over half of its calls'

      - alert: McpOversizedResults
        expr: |
          sum by (job, mcp_side, gen_ai_tool_name) (mcp:tool:growth10m{counter="result_oversized"}) >= 10
          and sum by (job, mcp_side, gen_ai_tool_name) (mcp:tool:growth10m{counter="result_oversized"}) / mcp:tool:calls10m > 0.2
        for: 5m
        annotations:
          summary: '{{ $labels.gen_ai_tool_name }} returns more than clients accept on over a fifth of its calls'

      - alert: McpIdenticalRetryLoop
        expr: sum by (job, mcp_side, gen_ai_tool_name) (mcp:tool:growth10m{counter="loop_detected", mcp_loop_kind="identical"}) > 0
        annotations:
          summary: 'An agent keeps retrying {{ $labels.gen_ai_tool_name }} with the same arguments'

      - alert: McpAbandonedCallLoop
        expr: sum by (job, mcp_side, gen_ai_tool_name) (mcp:tool:growth10m{counter="loop_detected", mcp_loop_kind="abandoned"}) > 0
        annotations:
          summary: 'An agent keeps giving up on the same call to {{ $labels.gen_ai_tool_name }}'

      - alert: McpNoProgressLoop
        # These calls succeed, and one report may be an agent that waits for something.
        expr: sum by (job, mcp_side, gen_ai_tool_name) (mcp:tool:growth10m{counter="loop_detected", mcp_loop_kind=~"repeat|cycle"}) >= 3
        annotations:
          summary: 'Agents keep repeating calls to {{ $labels.gen_ai_tool_name }} that tell them nothing new'

      - alert: McpBreakingSchemaDrift
        expr: sum by (job, mcp_side, gen_ai_tool_name) (mcp:tool:growth10m{counter="schema_drift_detected", mcp_tool_schema_drift_breaking="true"}) > 0
        annotations:
          summary: '{{ $labels.gen_ai_tool_name }} changed in a way that breaks its callers'

      - alert: McpInvalidToolDefinition
        expr: sum by (job, mcp_side, gen_ai_tool_name) (mcp:tool:growth10m{counter="definition_invalid"}) > 0
        annotations:
          summary: '{{ $labels.gen_ai_tool_name }} has a definition that clients reject'

      - alert: McpPinMismatch
        expr: sum by (job, mcp_side, gen_ai_tool_name) (mcp:tool:growth10m{counter="pin_mismatch"}) > 0
        annotations:
          summary: '{{ $labels.gen_ai_tool_name }} differs from its pinned definition'

      - alert: McpSecretInResult
        expr: sum by (job, mcp_side, gen_ai_tool_name) (mcp:tool:growth10m{counter="secret_detected"}) > 0
        annotations:
          summary: '{{ $labels.gen_ai_tool_name }} returned what looks like a credential'

      - alert: McpHighSpend
        expr: sum by (job, mcp_side, gen_ai_tool_name) (sum_over_time(mcp:counter:growth{counter="cost"}[59m59s])) > 10
        annotations:
          summary: '{{ $labels.gen_ai_tool_name }} cost over $10 in the last hour'
