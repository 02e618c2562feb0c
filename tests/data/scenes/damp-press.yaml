# Damp grains that do not resist rolling stick to a lid, which presses on them, lifts and goes, and to a roller.
domain: {min: [0, 0, -0.002], max: [0.012, 0.009, 0.02], periodic: [x, y]}
gravity: [10, 0, -60]
dt: 2e-5
seed: 24
materials:
  sand: {density: 2500, young: 3e6, poisson: 0.3, restitution: 0.3, friction: 0.4, surface_energy: 0.5}
walls:
  - {name: floor, plane: {point: [0, 0, 0], normal: [0, 0, 1]}, motion: {oscillate: {amplitude: [0, 0, 0.0001], frequency: 200}}}
  - name: lid
    plane: {point: [0, 0, 0.009], normal: [0, 0, -1]}
    motion: [{translate: {velocity: [0.1, 0, -0.35]}, until: 0.008}, {translate: {velocity: [0, 0, 0.3]}, from: 0.009}]
    until: 0.016
  - {name: roller, cylinder: {from: [0.0005, -0.001, 0.003], to: [0.0005, 0.01, 0.003], radius: 0.001}, motion: {rotate: {point: [0.0005, 0, 0.003], axis: [0, 1, 0], rpm: 1500}}}
particles:
  - {frozen: true, radius: 0.001, positions: [[0.006, 0.004, 0.0025]]}
  - {count: 110, radius: {uniform: [0.0006, 0.0009]}, random_velocity: 0.2, fill: {box: {min: [0, 0, 0], max: [0.012, 0.009, 0.009]}}}
probes:
  - {name: bed, stress: true, mixing: {of: group1, cell: 0.004}, slope: plane}
