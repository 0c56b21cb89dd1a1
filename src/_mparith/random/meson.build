py.install_sources(
  '__init__.py', 'conversions.py', 'numpy_view.py', 'reorders.py', 'seeds.py', 'views.py',
  subdir: '_mparith/random',
)

foreach name : [
  'arrays', 'chacha8', 'external', 'feed', 'generator', 'guarded', 'pcg', 'pieces', 'populations',
  'primes', 'ranges', 'seeded', 'shuffles', 'source', 'weights',
]
  py.extension_module(name, name + '.pyx', subdir: '_mparith/random', install: true,
                      include_directories: headers)
endforeach
