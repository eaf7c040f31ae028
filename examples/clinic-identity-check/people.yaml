# What each number does in a rehearsal: ringtrue rehearse campaign.yaml --people people.yaml
'+13125550141': [1985, 1]
'+13125550142': [1959, 2, '#']
'+13125550143': { attempts: [[1992, hang_up], [1992, 1]] }
'+13125550144': [1987, 1897]
'+13125550145': machine
