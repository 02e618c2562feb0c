# Every kind of driven wall at once, on a belt that is flush with the floor.
domain: {min: [0, -0.012, -0.002], max: [0.024, 0.012, 0.03], periodic: [x]}
gravity: [0, 0, -60]
dt: 1.5e-5
materials:
  sand: {density: 2500, young: 1e7, poisson: 0.3, restitution: 0.5, friction: 0.5, rolling_friction: 0.1}
  steel: {young: rigid, restitution: 0.5, friction: 0.4, rolling_friction: 0.1}
walls:
  - {name: floor, material: steel, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}
  - name: belt
    material: steel
    disk: {center: [0.012, 0, 0], normal: [0, 0, 1], radius: 0.008}
    motion: {conveyor: {speed: [[0, 0], [0.005, 0.3]], axis: [0, 1, 0.2]}}
    body: {mass: 0.002, free: [x], spring: {x: 20}}
  - name: back
    material: steel
    plane: {point: [0, 0.009, 0], normal: [0, -1, 0]}
    motion:
      - {servo: {direction: [0, -1, 0], force: [[0, 0.02], [0.01, 0.1]], max_speed: 0.3}}
      - {oscillate: {amplitude: [0.0005, 0, 0], frequency: 100, phase: 30}}
  - {name: front, material: steel, plane: {point: [0, -0.009, 0], normal: [0, 1, 0]}}
  - name: stone
    material: steel
    box: {min: [0.02, -0.002, 0.011], max: [0.023, 0.002, 0.014]}
    body: {mass: 4e-4, inertia: [2e-9, 3e-9, 4e-9, 2e-10, 0, 0], velocity: [0.3, 0, -0.6], spin: [30, 60, 10], limits: {z: [-0.008, 0.01]}}
  - {name: knob, material: sand, sphere: {center: [0.022, 0.002, 0.0125], radius: 0.002}, with: stone}
  - name: flap
    material: steel
    box: {min: [0.009, -0.004, 0.003], max: [0.01, 0.004, 0.012]}
    motion:
      - {swing: {point: [0.0095, 0, 0], axis: [0, 0, 1], degrees: 20, frequency: 50}}
      - {path: {poses: [[0, 0, 0, 0], [0.008, 0.003, 0, 0], [0.02, 0.001, 0.001, 0, 0.99, 0.141, 0, 0]]}}
    body: {density: 2000, pivot: [0.0095, 0, 0.012], free: [ry], damping: {ry: 1e-7}, limits: {ry: [-10, 10]}}
particles:
  - {name: grains, material: sand, count: 8, radius: {uniform: [0.0008, 0.0011]}, fill: {box: {min: [0, -0.009, 0], max: [0.024, 0.009, 0.0065]}}}
