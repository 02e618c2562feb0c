# From no grains: two emitters fill a funnel, whose gate gives way to a ring. A tray then swings in below.
domain: {min: [-0.008, -0.008, -0.009], max: [0.008, 0.008, 0.03]}
gravity: [2, -1, -150]
dt: 2e-5
seed: 21
materials:
  sand: {density: 2500, young: 6e6, poisson: 0.3, restitution: 0.3, friction: 0.5, rolling_friction: 0.2}
  bead: {density: 1500, young: 2e6, poisson: 0.4, restitution: 0.5, friction: 0.3, rolling_friction: 0.05, rolling_stiffness: 30, rolling_damping: 0.002}
  steel: {young: rigid, restitution: 0.4, friction: 0.3, rolling_friction: 0.1}
walls:
  - {name: side, material: steel, cylinder: {from: [0, 0, 0.003], to: [0, 0, 0.02], radius: 0.006}, motion: {rotate: {point: [0, 0, 0], axis: [0, 0, 1], rpm: 300}, from: 0.004, until: 0.018}}
  - {name: cone, material: steel, cylinder: {from: [0, 0, 0], to: [0, 0, 0.003], radius: [0.004, 0.006]}}
  - {name: gate, material: steel, plane: {point: [0, 0, 0], normal: [0, 0, 1]}, until: 0.00754}
  - {name: ring, material: steel, disk: {center: [0, 0, 0], normal: [0, 0, 1], radius: 0.004, hole: 0.003}, from: 0.00754}
  - {name: tray, material: bead, disk: {center: [0.003, 0, -0.005], normal: [0.2, 0, 1], radius: 0.003}, from: 0.009, motion: {oscillate: {amplitude: [0.001, 0, 0.0003], frequency: 70}, from: 0.009}}
emitters:
  - {name: coarse, material: sand, radius: {uniform: [0.0007, 0.001]}, mass_rate: 0.045, velocity: [0, 0, -0.6], spin: [80, 0, 30], random_velocity: 0.1, region: {cylinder: {from: [0, 0, 0.003], to: [0, 0, 0.008], radius: 0.0058}}}
  - {name: fine, material: bead, radius: 0.0005, count_rate: 6000, count: 70, from: 0.002, velocity: [0.1, 0, -0.4], region: {sphere: {center: [0, 0, 0.005], radius: 0.004}}}
sinks:
  - {name: bin, region: {cylinder: {from: [-0.003, 0, -0.009], to: [-0.003, 0, -0.006], radius: 0.004}}}
probes:
  - {name: throat, region: {sphere: {center: [0, 0, 0.001], radius: 0.004}}}
  - {name: beads, material: bead}
  - {name: whole, stress: true, mixing: {of: bead, cell: 0.004}, slope: heap}
