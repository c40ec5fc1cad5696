# Shops nearby
name: "Caf\u00e9 list"
defaults: &usual
  open: true  # most days
shops:
  - name: Kettle
    <<: *usual
    tags: [tea, 'Ann''s cake']
  # closed in winter
  - name: Crumb
    about: |
      Bread, mostly.
      # not a comment
