site_name: mparith
site_dir: build/site
theme:
  name: readthedocs
  highlightjs: false
hooks: [tools/api_page.py]
nav:
  - index.md
  - integers.md
  - number-theory.md
  - primes.md
  - sampling.md
  - bits.md
  - moving.md
  - gmpy2.md
  - limits.md
  - clusters.md
  - cython.md
  - performance.md
  - api.md
  - streams.md
  - transforms.md
  - architecture.md
