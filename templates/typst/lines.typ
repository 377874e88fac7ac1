#import "layout.typ": *
#show: pages.with("Lines", none)
<% for line in lines %>
#par(<< line | quoted >>)
<% endfor %>
