# The set-up of bulk3_column_collapse.csv. A column settles between smooth walls, and then one of them vanishes.
domain: {min: [-0.01, 0, -0.01], max: [2, 0.04, 0.25], periodic: [y]}
dt: 4e-5
materials:
  grain:
    density: 2500
    young: 5e6
    poisson: 0.3
    restitution: 0.5
    friction: 0.5
    rolling_friction: 0.1
    rolling_stiffness: 200
    rolling_damping: 0.1
    twisting_friction: 0
  smooth: {young: 5e6, poisson: 0.3, restitution: 0.5, friction: 0}
pairs:
  - {between: [grain, smooth], rolling_friction: 0}
walls:
  - {name: floor, material: grain, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}
  - {name: back, material: smooth, plane: {point: [0, 0, 0], normal: [1, 0, 0]}}
  - {name: gate, material: smooth, plane: {point: [0.06, 0, 0], normal: [-1, 0, 0]}, until: 0.6}
particles:
  - material: grain
    count: 2000
    diameter: {uniform: [0.0045, 0.0055]}
    fill: {box: {min: [0, 0, 0], max: [0.06, 0.04, 0.22]}}
