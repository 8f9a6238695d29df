# Keeps each trace that has a finding or an error, and 5% of the rest. Add `tail_sampling` to your traces pipeline.
processors:
  tail_sampling:
    decision_wait: 30s
    policies:
      - name: retry-loops
        type: boolean_attribute
        boolean_attribute: { key: mcp.tool.thrash_detected, value: true }
      - name: over-budget
        type: boolean_attribute
        boolean_attribute: { key: mcp.tool.cost.budget_exceeded, value: true }
      - name: schema-drift
        type: boolean_attribute
        boolean_attribute: { key: mcp.tool.schema_drift_detected, value: true }
      - name: oversized-results
        type: boolean_attribute
        boolean_attribute: { key: mcp.tool.result.oversized, value: true }
      - name: secrets
        type: boolean_attribute
        boolean_attribute: { key: mcp.tool.secret_detected, value: true }
      - name: invalid-definitions
        type: boolean_attribute
        boolean_attribute: { key: mcp.tool.definition.invalid, value: true }
      - name: pin-mismatches
        type: boolean_attribute
        boolean_attribute: { key: mcp.tool.pin_mismatch, value: true }
      - name: unflagged-failures
        type: string_attribute
        string_attribute: { key: mcp.failure.channel, values: [unflagged] }
      - name: errors
        type: status_code
        status_code: { status_codes: [ERROR] }
      - name: the-rest
        type: probabilistic
        probabilistic: { sampling_percentage: 5 }
