<!-- PatFT and AppFT, USPTO's retired search: a page of results, or the redirect that stands for one hit. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:import href="shared/common.xsl"/>

  <xsl:template match="/html[contains(head/title, 'Database Search Results')]
                            [contains(body, 'have matched your query') or .//i[starts-with(., 'Hits')]]">
    <page>
      <total>
        <xsl:value-of select=".//i[starts-with(., 'Hits')]/strong[3]"/>
        <xsl:if test="not(.//i[starts-with(., 'Hits')])">0</xsl:if>
      </total>
      <next><xsl:value-of select=".//a[img[contains(@src, 'nextlist')]]/@href"/></next>
      <xsl:for-each select=".//tr[td[2]/a[contains(@href, 'f=G')]]">
        <link href="{td[2]/a/@href}" number="{td[2]}"><xsl:value-of select="td[last()]"/></link>
        <patent>
          <number><xsl:value-of select="td[2]"/></number>
          <title><xsl:value-of select="td[last()]"/></title>
        </patent>
      </xsl:for-each>
    </page>
  </xsl:template>

  <xsl:template match="/html[normalize-space(head/title) = 'Single Document']">
    <page>
      <total>1</total>
      <link href="{substring-after(.//meta[contains(@content, 'URL=')]/@content, 'URL=')}"/>
    </page>
  </xsl:template>

  <xsl:template match="/html[contains(head/title, 'Database Search: Error')]">
    <page>
      <error><xsl:value-of select="(.//p[normalize-space()] | head/title)[position() &lt; 3][last()]"/></error>
    </page>
  </xsl:template>
</xsl:stylesheet>
