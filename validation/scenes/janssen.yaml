# A tall, narrow silo. The grains fall, and then the floor sinks slowly, which frees the stress that their landing
# locked in and turns the wall's friction upwards.
domain: {min: [-0.025, -0.025, -0.04], max: [0.025, 0.025, 0.57]}
materials:
  grain: {density: 2500, young: 5e6, poisson: 0.3, restitution: 0.5, friction: 0.5}
walls:
  - {name: tube, cylinder: {from: [0, 0, -0.03], to: [0, 0, 0.56], radius: 0.02}, map: {cell: 0.01, from: 0.9}}
  - name: floor
    plane: {point: [0, 0, 0], normal: [0, 0, 1]}
    motion: {translate: {velocity: [0, 0, -0.02]}, from: 0.4}
particles:
  - count: 3000
    diameter: {uniform: [0.0045, 0.0055]}
    fill: {cylinder: {from: [0, 0, 0], to: [0, 0, 0.56], radius: 0.02}}
fields:
  - name: layers
    region: {box: {min: [-0.02, -0.02, 0], max: [0.02, 0.02, 0.3]}}
    cell: [0.04, 0.04, 0.01]
    from: 0.9
