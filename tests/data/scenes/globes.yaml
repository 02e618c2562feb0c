# Grains swirl inside a globe, and others rain on it and on a knob that straddles two periodic faces.
domain: {min: [0, 0, -0.002], max: [0.02, 0.018, 0.04], periodic: [x, y]}
gravity: [8, -5, -80]
dt: 2e-5
seed: 17
materials:
  sand: {density: 2500, young: 4e6, poisson: 0.3, restitution: 0.4, friction: 0.5}
  steel: {young: rigid, restitution: 0.6, friction: 0.3}
walls:
  - {name: floor, material: steel, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}
  - {name: globe, material: steel, sphere: {center: [0.011, 0.009, 0.006], radius: 0.0065}}
  - {name: knob, material: sand, sphere: {center: [0.0005, 0.017, 0.002], radius: 0.004}, torque_about: [0, 0.017, 0]}
particles:
  - {material: sand, count: 70, radius: {uniform: [0.0006, 0.001]}, velocity: [0.2, 0.1, 0], random_velocity: 0.1, fill: {sphere: {center: [0.011, 0.009, 0.006], radius: 0.0064}}}
  - {material: sand, count: 150, radius: {uniform: [0.0007, 0.0011]}, velocity: [0, 0, -0.3], spin: [60, 0, -40], random_velocity: 0.1, fill: {box: {min: [0, 0, 0.013], max: [0.02, 0.018, 0.021]}}}
