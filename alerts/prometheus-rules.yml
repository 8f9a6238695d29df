# A counter's first sample is already 1, which increase() does not see. So `unless … offset` catches new series too.
groups:
  - name: mcp
    rules:
      - alert: McpSilentFailureRate
        # A Collector adds the unit to a histogram's name; the JS Prometheus exporter does not.
        expr: |
          sum by (job, gen_ai_tool_name) (rate(mcp_tool_silent_failures_total[10m]))
            / sum by (job, gen_ai_tool_name) (rate({__name__=~"mcp_server_operation_duration(_seconds)?_count"}[10m])) > 0.2
          and sum by (job, gen_ai_tool_name) (increase(mcp_tool_silent_failures_total[10m])) >= 10
        for: 5m
        annotations:
          summary: '{{ $labels.gen_ai_tool_name }} returns isError on over a fifth of its calls'

      - alert: McpIdenticalRetryLoop
        expr: |
          count by (job, gen_ai_tool_name) (
            increase(mcp_tool_loop_detected_total{mcp_loop_kind="identical"}[10m]) > 0
            or (mcp_tool_loop_detected_total{mcp_loop_kind="identical"} unless mcp_tool_loop_detected_total offset 10m)
          )
        annotations:
          summary: 'An agent keeps retrying {{ $labels.gen_ai_tool_name }} with the same arguments'

      - alert: McpBreakingSchemaDrift
        expr: |
          count by (job, gen_ai_tool_name) (
            increase(mcp_tool_schema_drift_detected_total{mcp_tool_schema_drift_breaking="true"}[10m]) > 0
            or (mcp_tool_schema_drift_detected_total{mcp_tool_schema_drift_breaking="true"} unless mcp_tool_schema_drift_detected_total offset 10m)
          )
        annotations:
          summary: '{{ $labels.gen_ai_tool_name }} changed in a way that breaks its callers'

      - alert: McpHighSpend
        expr: sum by (job, gen_ai_tool_name) (increase(mcp_tool_cost_total[1h])) > 10
        annotations:
          summary: '{{ $labels.gen_ai_tool_name }} cost over $10 in the last hour'
