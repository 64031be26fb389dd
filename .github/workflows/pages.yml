# Publishes the website. First choose "GitHub Actions" under the repository's Settings > Pages.
# The repository's variable SITE_EXTENT says how much to publish. See docs/website.md.
name: pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - name: Build as much as SITE_EXTENT says
        env:
          SITE_EXTENT: ${{ vars.SITE_EXTENT }}
        # Each run starts with an empty folder, so with no option it would publish every week.
        run: |
          read -ra options <<< "${SITE_EXTENT//[[:space:]]/ }"
          if [[ ! "${options[*]}" =~ ^(--all|--(week|through)[\ =][0-9]+)$ ]]; then
            echo "::error::Nothing was published. Under Settings > Secrets and variables > Actions >" \
              "Variables, set SITE_EXTENT to --week N, --through CHAPTER or --all. Then run this again."
            exit 1
          fi
          python start.py slt site site "${options[@]}"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
