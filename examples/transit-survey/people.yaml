# What each number does in a rehearsal: ringtrue rehearse campaign.yaml --people people.yaml
'+13125550131': [1, 11, 1]
'+13125550132': [1, '4#', 3, '#']
'+13125550133': [2, 2]
'+13125550134': { attempts: [[1, hang_up], [10, 1]] }
'+13125550135': [9]
'+13125550136': machine
