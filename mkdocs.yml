# The manual as a site. `mkdocs serve` shows it, and `mkdocs build` writes it to site/.
site_name: Castline
site_description: The manual of Castline, a multiplayer server for action games.
exclude_docs: /generate/

# Each of these warnings fails the build.
strict: true
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false # Web fonts would be fetched from another host.
  features: [content.code.copy, navigation.footer, navigation.tabs, navigation.sections, search.highlight, toc.follow]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default}
    - {media: "(prefers-color-scheme: dark)", scheme: slate}
extra_css: [theme/site.css]
extra_javascript: [theme/search.js]

plugins:
  - search:
      # Splitting at dots lets a search for `cooldown` find the entry `Skill.cooldown`.
      separator: '[\s\-.,:;()\[\]{}"/@]+'

hooks: [docs/generate/site.py]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - sane_lists
  - toc:
      permalink: true
      # These are the anchors that git hosts make, so one link works both there and on the site.
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}

nav:
  - Home: index.md
  - Tutorial: tutorial.md
  - Guides:
      - Building a game:
          - guides/game-file.md
          - guides/input.md
          - guides/skills.md
          - guides/stats.md
          - guides/statuses.md
          - guides/combat.md
          - guides/space.md
          - guides/maps.md
          - guides/paths.md
          - guides/doors-and-zones.md
          - guides/hits.md
          - guides/animation.md
          - guides/importing.md
          - guides/summons.md
          - guides/matches.md
          - guides/big-games.md
          - guides/phases.md
          - guides/game-code.md
          - guides/cookbook.md
      - Testing a game:
          - guides/playground.md
          - guides/scenarios.md
          - guides/recordings.md
      - Connecting a client:
          - guides/clients.md
          - guides/typescript-client.md
          - guides/three.md
          - guides/csharp-client.md
          - guides/unity.md
          - guides/godot.md
          - guides/python-client.md
      - Running a server:
          - guides/operations.md
          - guides/players.md
          - guides/rooms.md
          - guides/backend.md
          - guides/proxies.md
          - guides/monitoring.md
          - guides/new-versions.md
          - guides/cluster.md
          - guides/capacity.md
          - guides/big-rooms.md
  - Explanations:
      - explanations/tick.md
      - explanations/channels-and-queues.md
      - explanations/visibility.md
      - explanations/prediction.md
      - explanations/crashes.md
      - explanations/comparison.md
      - explanations/benchmark.md
  - Reference:
      - Games:
          - reference/game-file.md
          - reference/expressions.md
          - reference/scenario-file.md
          - reference/api.md
          - reference/commands-and-events.md
      - Servers:
          - reference/command-line.md
          - reference/rest.md
          - reference/tickets.md
          - reference/webhooks.md
          - reference/metrics.md
          - reference/recording-format.md
          - reference/limits.md
      - Clients:
          - reference/client-api.md
          - reference/engines.md
          - reference/protocol.md
          - reference/predictor.md
      - Terms:
          - reference/glossary.md
          - reference/name-map.md
  - Development: development.md
