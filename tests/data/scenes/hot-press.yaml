# A hot ram presses a plastic powder of spheres and clumps onto a cold floor, beside frozen grains with and without a temperature.
domain: {min: [0, 0, -0.002], max: [0.012, 0.009, 0.02], periodic: [x, y]}
gravity: [10, 0, -60]
dt: 1e-5
seed: 9
contact: {model: plastic}
materials:
  powder: {density: 2500, young: 3e6, poisson: 0.3, restitution: 0.5, friction: 0.4, plasticity: 0.6, adhesive_stiffness: 3e4,
           pull_off: 1e-4, conductivity: 900, heat_capacity: 300, real_young: 1e8}
shapes:
  dimer: {spheres: [[0, 0, 0, 1], [1, 0, 0, 0.9]]}
walls:
  - {name: floor, plane: {point: [0, 0, 0], normal: [0, 0, 1]}, temperature: 250}
  - {name: liner, disk: {center: [0.006, 0.0045, 0], normal: [0, 0, 1], radius: 0.003}}
  - name: ram
    plane: {point: [0, 0, 0.009], normal: [0, 0, -1]}
    motion: {servo: {direction: [0, 0, -1], force: 0.5, max_speed: 0.8}}
    temperature: 700
particles:
  - {frozen: true, radius: 0.0008, positions: [[0.006, 0.004, 0.002]], temperature: 500}
  - {frozen: true, radius: 0.0008, positions: [[0.002, 0.002, 0.002]]}
  - {count: 12, shape: dimer, radius: 0.001, temperature: 400, fill: &room {box: {min: [0, 0, 0], max: [0.012, 0.009, 0.009]}}}
  - {count: 95, radius: {uniform: [0.0006, 0.0009]}, random_velocity: 0.2, fill: *room}
probes:
  - {name: bed}
